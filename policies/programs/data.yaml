# Databases, migrations and queues. Migrating a development database is everyday. Resetting, dropping and flushing are not.
# Statements in a database's own shell, such as psql, are read by the analysis of requests.

dropdb dropuser pg_dropcluster pg_resetwal:
  options: -h -p -U
  destroys:
    ...: Drops {$*|a database} from PostgreSQL

pg_restore mongorestore:
  options: -h -p -U -d --dbname --db -j
  destroys:
    -c|--clean|--drop: Replaces the data in {the database $-d|the database $--dbname|the database $--db|a database}
  otherwise: everyday

createdb createuser pg_dump pg_dumpall pg_isready pg_ctl initdb mysqldump mongodump mongoexport redis-server: everyday

mysqladmin mariadb-admin:
  options: -h -u -P -S
  destroys:
    drop: Drops the database $1
  changes_machine:
    shutdown|password: Stops or changes the database server
  otherwise: everyday

prisma:
  options: --schema
  everyday: generate|format|validate|init|studio, migrate diff|status, db pull
  changes: migrate dev|resolve, db push|seed|execute
  publishes:
    migrate deploy: Applies migrations to the configured database, which may be live
  destroys:
    migrate reset, db push --force-reset: Wipes the project's database
    db push --accept-data-loss: Changes the database's schema, even where that loses data

drizzle-kit:
  destroys:
    push* --force: Changes the database's schema, even where that loses data
  changes: push*|migrate
  otherwise: everyday

rails rake:
  options: -e -f
  local: RAILS_ENV=test
  tasks: ...
  everyday: generate|g|destroy|d|new|test|routes|server|s, db:test:*
  changes: console|c|runner|dbconsole
  destroys:
    ... db:drop|db:drop:*|db:reset|db:purge|db:purge:*|db:migrate:reset|db:truncate_all|db:seed:replant: Wipes the project's database
    ... db:schema:load|db:structure:load: Replaces the tables in the project's database with empty ones
  reads_credentials:
    credentials:show|credentials:fetch|secrets:show: Reads the project's credentials

manage.py django-admin django:
  options: --settings --database
  everyday: makemigrations|runserver|test|collectstatic|dumpdata|sqlflush|sqlmigrate|startapp
  changes: migrate|shell|dbshell|loaddata|createsuperuser
  destroys:
    flush|reset_db|reset_schema: Wipes the project's database
    migrate * zero: Drops the tables of $1

artisan:
  local: --env=testing|APP_ENV=testing
  everyday: serve|test|make:*|*:publish|cache:*|config:*|route:*|view:*|optimize*
  changes: migrate|tinker|db:seed
  destroys:
    migrate:fresh|migrate:reset|migrate:refresh|db:wipe: Wipes the project's database
    queue:clear|queue:flush|horizon:clear: Deletes queued jobs

console symfony:
  local: --env=test|APP_ENV=test
  destroys:
    ... doctrine:database:drop|doctrine:schema:drop|d:d:d: Drops the project's database
    ... doctrine:fixtures:load !--append: Replaces the data in the project's database

alembic flask aerich:
  options: -c -x --app
  messages: -m
  everyday: revision|run, db migrate
  changes: upgrade|downgrade|stamp, db upgrade|downgrade
  destroys:
    downgrade base, db downgrade base: Undoes every migration, which drops the tables

knex sequelize typeorm mikro-orm ace node-pg-migrate db-migrate:
  local: NODE_ENV=test|--env=test
  destroys:
    migrate:rollback --all, db:migrate:undo:all|db:seed:undo:all|reset: Undoes every migration or seed, which loses their data
    db:drop|db:wipe|db:truncate|schema:drop|schema:fresh|migration:fresh|migration:reset|migration:refresh: Wipes the project's database

flyway liquibase dbmate goose migrate sqlx diesel sea-orm atlas sqitch:
  options: -path -database -source -dir --url -u
  everyday: create|new|add, migrate|migration add|new|generate
  changes: ... up|down|run|migrate|update|apply|rollback|revert
  destroys:
    ... clean|drop|drop-all|dropall|reset|fresh|refresh, ... down -all|--all, ... down-to 0: Wipes the project's database

dbt:
  options: -t --target -s --select
  publishes:
    run|build|seed|snapshot|run-operation -t=prod*|--target=prod*: Changes tables in the production warehouse
  otherwise: everyday

wp drush:
  destroys:
    db reset|drop|clean|import, site empty, sql-drop|sql:drop|site:install|si: Wipes the site's database
  everyday: cache|transient|rewrite|cr, post list|get

kafka-topics kafka-topics.sh kafka-configs kafka-configs.sh kafka-consumer-groups kafka-consumer-groups.sh:
  place: in Kafka
  options: --bootstrap-server --topic --group
  destroys:
    --delete: Deletes {the topic $--topic|the group $--group|data} in Kafka
  publishes: --create|--alter|--execute
  local: --bootstrap-server=localhost:* !--delete|--execute
  otherwise: everyday

kafka-delete-records kafka-delete-records.sh: destroys

kafka-console-producer kafka-console-producer.sh mosquitto_pub:
  options: -h -t --topic --bootstrap-server
  messages: -m
  local: --bootstrap-server=localhost:*|-h=localhost|-h=127.0.0.1
  publishes:
    ...: Sends a message to {the topic $--topic|the topic $-t|a queue}

kcat kafkacat:
  options: -b -t
  local: -b=localhost*|-b=127.0.0.1*
  publishes:
    -P: Sends a message to {the topic $-t|a topic}

nodetool:
  place: in Cassandra
  destroys: clearsnapshot|truncatehints|removenode|assassinate

rabbitmqctl rabbitmqadmin nats rpk celery etcdctl temporal airflow:
  options: -A --app -n -p -s
  destroys: ... reset|force_reset|rm|purge
  publishes: ... pub|produce
